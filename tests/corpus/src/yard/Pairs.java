package yard;

import java.util.*;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Thread)
public class Pairs {
    enum Day { MON, TUE, WED, THU, FRI, SAT, SUN }
    static final Day[] DAYS = Day.values();
    static final class Link { Link next, previous; int rank; }
    static final class Term { int op, value; Term left, right; }

    Link[] links = new Link[2048];
    int[] days = new int[256];
    Term term;

    @Setup public void setup() {
        Random random = new Random(3);
        Arrays.setAll(links, i -> new Link());
        Arrays.setAll(days, i -> random.nextInt(7));
        for (int i = 0; i < 2000; i++) {
            Term next = new Term();
            next.op = i % 4;
            next.value = random.nextInt();
            next.left = term;
            term = next;
        }
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE) static Day fromValues(int day) {
        return Day.values()[day];
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE) static Day fromTable(int day) {
        return DAYS[day];
    }

    @Benchmark public int dayFromValues() { int sum = 0; for (int day : days) sum += fromValues(day).ordinal(); return sum; }
    @Benchmark public int dayFromTable() { int sum = 0; for (int day : days) sum += fromTable(day).ordinal(); return sum; }

    @Benchmark public void linkBothWays() {
        for (int i = 1; i < links.length; i++) {
            links[i - 1].next = links[i];
            links[i].previous = links[i - 1];
        }
    }

    @Benchmark public void linkOneWay() {
        for (int i = 1; i < links.length; i++) {
            links[i - 1].next = links[i];
            links[i].rank = i;
        }
    }

    static int step(int op, int value, int inner) {
        int mixed = inner ^ (value >>> 7);
        if (op == 0) return mixed + (value << 3);
        if (op == 1) return mixed - (value >>> 2);
        return op == 2 ? mixed | (value & 0x55) : mixed & ~(value >> 9);
    }

    static int evaluate(Term term) {
        if (term == null) return 0;
        int low = term.value & 0xffff, high = term.value >>> 16;
        int value = (low * 31 + high) ^ (low << 5) ^ (high >>> 3);
        int inner = evaluate(term.left);
        if (term.right != null) inner += evaluate(term.right);
        return step(term.op, value + low - high, inner);
    }

    @Benchmark public int termsByCalls() { return evaluate(term); }

    @Benchmark public int termsByLoop() {
        int inner = 0;
        for (Term next = term; next != null; next = next.left) {
            int low = next.value & 0xffff, high = next.value >>> 16;
            inner = step(next.op, ((low * 31 + high) ^ (low << 5) ^ (high >>> 3)) + low - high, inner);
        }
        return inner;
    }
}
