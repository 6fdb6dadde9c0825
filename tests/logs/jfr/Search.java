package yard;

import java.util.*;

public class Search {
    static int count(List<Integer> known) {
        int found = 0;
        for (int id = 0; id < 2000; id++) if (known.contains(id * 2)) found++;
        return found;
    }

    public static void main(String[] arguments) {
        List<Integer> known = new ArrayList<>();
        for (int id = 0; id < 2000; id++) known.add(id);
        long end = System.nanoTime() + 3_000_000_000L;
        while (System.nanoTime() < end) count(known);
    }
}
