package yard;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.Blackhole;

@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Benchmark)
public class Idle {
    final BlockingQueue<Integer> never = new ArrayBlockingQueue<>(1);
    long seed = 1;

    @Benchmark public void sleeping() throws Exception { Thread.sleep(2); }
    @Benchmark public void parking() { LockSupport.parkNanos(500_000); }
    @Benchmark public Integer polling() throws Exception { return never.poll(1, TimeUnit.MILLISECONDS); }
    @Benchmark public long busy() {
        long total = 0;
        for (int i = 0; i < 100_000; i++) total += i ^ seed;
        return total;
    }
}
