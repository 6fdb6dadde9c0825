package till;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;
import org.openjdk.jmh.annotations.*;

@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Thread)
public class Till {
    record Sale(int id, String clerk, long cents) {}
    interface Rule { long apply(long cents); }
    static final class Missing extends RuntimeException {}

    List<Sale> sales = IntStream.range(0, 500).mapToObj(i -> new Sale(i, "clerk" + i % 40, i * 37L % 5000)).collect(Collectors.toList());
    List<Integer> refunds = IntStream.range(0, 100).map(i -> i * 5).boxed().collect(Collectors.toList());
    Map<Integer, Sale> byId = sales.stream().collect(Collectors.toMap(Sale::id, s -> s));
    Rule[] rules = IntStream.range(0, 512).mapToObj(i -> new Rule[] {c -> c + 1, c -> c * 2, c -> c - 3, c -> c ^ 5}[i * 7 % 4]).toArray(Rule[]::new);
    long[] cents = sales.stream().mapToLong(Sale::cents).toArray();
    String line = "17 ;  milk ; 2 ; 1.19 ;  aisle 4", receipt = "x".repeat(20000);
    Deque<Sale> history = new ArrayDeque<>();
    Hashtable<Integer, Sale> locked = new Hashtable<>(byId);
    AtomicLong total = new AtomicLong();
    int drawers = 7;

    @Benchmark public long findByScan() {
        long sum = 0;
        for (int id : refunds)
            sum += sales.stream().filter(s -> s.id() == id).findFirst().get().cents();
        return sum;
    }
    @Benchmark public long findByMap() {
        long sum = 0;
        for (int id : refunds) sum += byId.get(id).cents();
        return sum;
    }
    @Benchmark public int splitByPattern() {
        return line.split("\\s*;\\s*").length;
    }
    @Benchmark public int splitByChar() {
        return line.split(";").length;
    }
    @Benchmark public Long boxedSum() {
        Long sum = 0L;
        for (long c : cents) sum += c;
        return sum;
    }
    @Benchmark public long plainSum() {
        long sum = 0;
        for (long c : cents) sum += c;
        return sum;
    }
    @Benchmark public int eatText() {
        int n = 0;
        for (String rest = receipt; !rest.isEmpty(); rest = rest.substring(1)) n++;
        return n;
    }
    @Benchmark public long missByException() {
        try { return lookUp(-drawers).cents(); } catch (Missing e) { return 0; }
    }
    Sale lookUp(int id) {
        Sale sale = byId.get(id);
        if (sale == null) throw new Missing();
        return sale;
    }
    @Benchmark public long manyRules() {
        long c = 100;
        for (Rule rule : rules) c = rule.apply(c);
        return c;
    }
    @Benchmark public long drawerByModulo() {
        long n = 0;
        for (long c : cents) n += c % drawers;
        return n;
    }
    @Benchmark public void taxNeverUsed() {
        tax(cents[3], drawers);
    }
    static double tax(long cents, int rate) { return Math.floor(cents * rate / 100.0 + 0.5) * 1.07 + cents % 5; }
    @Benchmark public long historyKept() {
        history.add(sales.get(drawers));
        long sum = 0;
        for (Sale sale : history) sum += sale.cents();
        return sum;
    }
    @Benchmark public long atomicPerItem() {
        for (long c : cents) total.addAndGet(c);
        return total.get();
    }
    @Benchmark public long lockedLookups() {
        long sum = 0;
        for (Integer id : refunds) sum += locked.get(id).cents();
        return sum;
    }
    @Benchmark public Object distinctByList() {
        List<Sale> seen = new ArrayList<>();
        for (Sale sale : sales)
            if (!seen.contains(sale)) seen.add(sale);
        return seen;
    }
    @Benchmark public void napForPrinter() throws Exception {
        TimeUnit.MILLISECONDS.sleep(3);
    }
    @Benchmark public Object totalsByClerk() {
        return sales.stream().collect(Collectors.groupingBy(Sale::clerk, Collectors.summingLong(Sale::cents)));
    }
    @Benchmark public Object exactPrice() {
        return BigDecimal.valueOf(cents[9], 2).multiply(BigDecimal.valueOf(drawers));
    }
    @Benchmark public Object encode() {
        return Base64.getEncoder().encodeToString(line.getBytes(StandardCharsets.UTF_8));
    }
    @Benchmark public Object sortedReport() {
        List<Sale> all = new ArrayList<>(sales);
        all.sort(Comparator.comparingLong(Sale::cents));
        return all;
    }
}
