package yard;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.Blackhole;

@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Thread)
public class Drift {
    ArrayList<Long> ledger = new ArrayList<>();
    long[] window = new long[2000];
    StringBuilder journal = new StringBuilder();
    long next;

    @Benchmark public long growingList() {
        ledger.add(next++);
        long total = 0;
        for (long entry : ledger) total += entry;
        return total;
    }

    @Benchmark public long window() {
        window[(int) (next++ & 1023)] = next;
        long total = 0;
        for (long entry : window) total += entry;
        return total;
    }

    @Benchmark public int growingText() {
        journal.append("entry;");
        return journal.indexOf("absent");
    }
}
