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
public class Kernels {
    double[] values = new double[4096], roots = new double[4096];
    int[][] grid = new int[2048][2048];
    byte[] sorted = new byte[1 << 20], shuffled = new byte[1 << 20];
    static final class Node { Node left, right; int key; }
    Node tree;

    @Setup public void setup() {
        Random random = new Random(5);
        Arrays.setAll(values, i -> random.nextDouble());
        random.nextBytes(shuffled);
        sorted = shuffled.clone();
        Arrays.sort(sorted);
        tree = grow(12);
    }

    static Node grow(int depth) {
        if (depth == 0) return null;
        Node node = new Node();
        node.key = depth;
        node.left = grow(depth - 1);
        node.right = grow(depth - 1);
        return node;
    }

    @Benchmark public double[] roots() {
        for (int i = 0; i < values.length; i++) roots[i] = Math.sqrt(values[i]);
        return roots;
    }

    @Benchmark public double[] halves() {
        for (int i = 0; i < values.length; i++) roots[i] = values[i] * 0.5;
        return roots;
    }

    @Benchmark public void byRow(Blackhole sink) {
        for (int row = 0; row < 2048; row++) for (int column = 0; column < 2048; column++) sink.consume(grid[row][column]);
    }

    @Benchmark public void byColumn(Blackhole sink) {
        for (int column = 0; column < 2048; column++) for (int row = 0; row < 2048; row++) sink.consume(grid[row][column]);
    }

    @Benchmark public void signsInOrder(Blackhole high, Blackhole low) { split(sorted, high, low); }
    @Benchmark public void signsAtRandom(Blackhole high, Blackhole low) { split(shuffled, high, low); }

    static void split(byte[] bytes, Blackhole high, Blackhole low) {
        for (byte one : bytes) if (one > 0) high.consume(one); else low.consume(one);
    }

    @Benchmark public long fibonacci() { return fibonacci(values.length / 200); }
    static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    @Benchmark public int readCopy() { double[] copy = values.clone(); return (int) copy[17]; }
    @Benchmark public int readInPlace() { return (int) values[17]; }
}
