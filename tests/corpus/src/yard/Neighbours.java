package yard;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.Blackhole;

@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Neighbours {
    @State(Scope.Group) public static class Close { long left, right; }
    @State(Scope.Group) public static class Apart { long[] cells = new long[64]; }

    @Benchmark @Group("close") public void addLeft(Close state) { state.left++; }
    @Benchmark @Group("close") public void addRight(Close state) { state.right++; }
    @Benchmark @Group("apart") public void addFirst(Apart state) { state.cells[16]++; }
    @Benchmark @Group("apart") public void addLast(Apart state) { state.cells[48]++; }
    @Benchmark @Group("watched") public long read(Close state) { return state.left; }
    @Benchmark @Group("watched") public void write(Close state) { state.right++; }
}
