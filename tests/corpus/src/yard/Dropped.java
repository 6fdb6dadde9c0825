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
public class Dropped {
    double radius = 3.7;
    int weight = 91, count = 7;
    final double fixed = 3.7;

    static double area(double r) { double a = r; for (int i = 0; i < 8; i++) a = a * r / 3.1 + 1; return a; }

    @Benchmark public void empty() {}
    @Benchmark public void unused() { area(radius); }
    @Benchmark public double returned() { return area(radius); }
    @Benchmark public double constant() { return area(fixed); }
    @Benchmark public void consumed(Blackhole sink) { sink.consume(area(radius)); }
    @Benchmark public int field() { return weight; }
    @Benchmark public int sum() { return weight + count; }
    @Benchmark public double firstOfTwo() { area(radius); return area(radius + 1); }
    @Benchmark public void unusedObject() { new StringBuilder(16).length(); }

    @Benchmark @OperationsPerInvocation(1000)
    public int repeated() {
        int total = 0;
        for (int i = 0; i < 1000; i++) total += weight * count;
        return total;
    }
}
