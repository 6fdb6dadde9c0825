package yard;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.Gson;
import java.io.*;
import java.lang.invoke.*;
import java.nio.file.*;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.concurrent.*;
import java.util.logging.*;
import java.util.stream.*;
import org.openjdk.jmh.annotations.*;

/** One method for each known mistake, named by its id. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Thread)
public class Slips {
    public static class Parcel implements Serializable { public String to = "Lisbon"; public int grams = 480; public int weight() { return grams; } }
    record Cell(int x, int y) { public int hashCode() { return x & 3; } }

    static final Logger LOG = Logger.getLogger("yard"), AUDIT = Logger.getLogger("audit");
    List<Integer> numbers = new Random(1).ints(1000, 0, 5000).boxed().collect(Collectors.toList());
    List<Integer> others = new Random(2).ints(300, 0, 5000).boxed().collect(Collectors.toList());
    List<Integer> many = new Random(3).ints(20000).boxed().collect(Collectors.toList());
    List<String> words = numbers.stream().limit(200).map(n -> "Word-" + n).collect(Collectors.toList());
    LinkedList<Integer> linked = new LinkedList<>(numbers);
    Map<Integer, Integer> byKey = numbers.stream().collect(Collectors.toMap(n -> n, n -> -n, (a, b) -> a));
    Set<Cell> cells = numbers.stream().map(n -> new Cell(n, n)).collect(Collectors.toSet());
    Queue<Integer> queue = new ConcurrentLinkedQueue<>(numbers);
    PriorityQueue<Integer> heap = new PriorityQueue<>(numbers);
    String text = String.join(" ", words), digits = numbers.stream().map(String::valueOf).collect(Collectors.joining(" "));
    String zone = "Europe/Lisbon", name = "weight", type = "java.util.ArrayList", label = "BRONZE";
    Parcel parcel = new Parcel();
    Random random = new Random(4);
    long millis = 1_700_000_000_000L;
    File file;

    @Setup public void setup() throws IOException {
        file = Files.write(Files.createTempFile("yard", ".txt"), text.getBytes()).toFile();
        file.deleteOnExit();
        StreamHandler handler = new StreamHandler(OutputStream.nullOutputStream(), new java.util.logging.Formatter() {
            public String format(LogRecord record) { return record.getSourceMethodName(); }
        });
        AUDIT.setUseParentHandlers(false);
        AUDIT.addHandler(handler);
    }

    @Benchmark public int list_contains() { int n = 0; for (Integer x : others) if (numbers.contains(x)) n++; return n; }
    @Benchmark public Object bulk_list_search() { List<Integer> left = new ArrayList<>(others); left.removeAll(numbers); return left; }
    @Benchmark public long linked_list_index() { long n = 0; for (int i = 0; i < linked.size(); i++) n += linked.get(i); return n; }
    @Benchmark public long list_remove() { ArrayList<Integer> todo = new ArrayList<>(many); long n = 0; while (!todo.isEmpty()) n += todo.remove(0); return n; }
    @Benchmark public Object list_insert_first() { ArrayList<Integer> out = new ArrayList<>(); for (Integer x : many) out.add(0, x); return out; }
    @Benchmark public boolean map_contains_value() { return byKey.containsValue(7); }
    @Benchmark public int sort_for_extreme() { List<Integer> all = new ArrayList<>(numbers); Collections.sort(all); return all.get(0); }
    @Benchmark public Object stream_sort_for_first() { return numbers.stream().sorted().findFirst(); }
    @Benchmark public Object copy_on_write() { List<Integer> out = new CopyOnWriteArrayList<>(); for (Integer x : numbers) out.add(x); return out; }
    @Benchmark public int collection_copy_in_loop() { int n = 0; for (Integer x : others) n += new HashMap<>(byKey).getOrDefault(x, 0); return n; }
    @Benchmark public int hash_collisions() { int n = 0; for (Integer x : others) if (cells.contains(new Cell(x, x))) n++; return n; }
    @Benchmark public boolean queue_size() { return queue.size() > 0; }
    @Benchmark public int heap_search() { int n = 0; for (Integer x : others) if (heap.contains(x)) n++; return n; }
    @Benchmark public Object array_grown_by_one() { int[] out = {}; for (int x : numbers) { out = Arrays.copyOf(out, out.length + 1); out[out.length - 1] = x; } return out; }
    @Benchmark public int regex_per_call() { int n = 0; for (String w : words) n += w.replaceAll("[aeiou]|\\s+", "").length(); return n; }
    @Benchmark public String string_append() { String out = ""; for (String w : words) out += w; return out; }
    @Benchmark public void eager_log_message() { LOG.fine("pending: " + others.toString()); }
    @Benchmark public String string_format() { return String.format("%s:%d", zone, millis); }
    @Benchmark public String message_format_per_call() { return MessageFormat.format("Parcel for {0}, in {1}, by {2}", parcel.to, zone, name); }
    @Benchmark public String number_format_per_call() { return new DecimalFormat("#,##0.00").format(parcel.grams); }
    @Benchmark public int case_conversion_to_compare() { int n = 0; for (String w : words) if (w.toLowerCase().equals(name)) n++; return n; }
    @Benchmark public int string_intern() { int n = 0; for (String w : words) if (w.intern() == name) n++; return n; }
    @Benchmark public int char_array_per_index() { int n = 0; for (int i = 0; i < text.length(); i++) n += text.toCharArray()[i]; return n; }
    @Benchmark public Object builder_edit_at_front() { StringBuilder out = new StringBuilder(); for (int i = 0; i < digits.length(); i++) out.insert(0, digits.charAt(i)); return out; }
    @Benchmark public long scanner() { long n = 0; Scanner in = new Scanner(digits); while (in.hasNextInt()) n += in.nextInt(); return n; }
    @Benchmark public long parse_failure() { try { return Long.parseLong(label); } catch (NumberFormatException e) { return -1; } }
    @Benchmark public int collator_per_call() { return Collator.getInstance(Locale.FRENCH).getStrength(); }
    @Benchmark public String date_format_per_call() { return new SimpleDateFormat("dd.MM.yyyy").format(new Date(millis)); }
    @Benchmark public String formatter_per_call() { return DateTimeFormatter.ofPattern("dd.MM.uuuu").format(LocalDate.ofEpochDay(millis >> 27)); }
    @Benchmark public int calendar_per_call() { return Calendar.getInstance().get(Calendar.YEAR); }
    @Benchmark public int zone_lookup() { return TimeZone.getTimeZone(zone).getRawOffset(); }
    @Benchmark public Object member_lookup() throws Exception { return parcel.getClass().getMethod(name); }
    @Benchmark public Object class_lookup() throws Exception { return Class.forName(type); }
    @Benchmark public String stack_trace() { return Thread.currentThread().getStackTrace()[1].getMethodName(); }
    @Benchmark public Object handle_lookup() throws Exception { return MethodHandles.lookup().findVirtual(Parcel.class, name, MethodType.methodType(int.class)); }
    @Benchmark public Object service_lookup() { return ServiceLoader.load(Runnable.class).findFirst(); }
    @Benchmark public void unbuffered_write() throws IOException { try (OutputStream out = new FileOutputStream(file)) { for (int i = 0; i < 2000; i++) out.write(i); } }
    @Benchmark public int unbuffered_read() throws IOException { int n = 0; try (InputStream in = new FileInputStream(file)) { while (in.read() >= 0) n++; } return n; }
    @Benchmark public void flush_in_loop() throws IOException { try (Writer out = new FileWriter(file, true)) { for (String w : words) { out.write(w); out.flush(); } } }
    @Benchmark public Object java_serialization() throws IOException { ByteArrayOutputStream bytes = new ByteArrayOutputStream(); new ObjectOutputStream(bytes).writeObject(parcel); return bytes; }
    @Benchmark public Object xml_factory_per_call() throws Exception { return javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument(); }
    @Benchmark public void thread_per_task() throws Exception { Thread worker = new Thread(() -> millis++); worker.start(); worker.join(); }
    @Benchmark public Object pool_per_call() throws Exception { ExecutorService pool = Executors.newFixedThreadPool(2); try { return pool.submit(() -> millis).get(); } finally { pool.shutdown(); } }
    @Benchmark public int shared_random() { return random.nextInt(); }
    @Benchmark public Object secure_random_per_call() { return new SecureRandom(); }
    @Benchmark public Object provider_lookup() throws Exception { return javax.crypto.Cipher.getInstance("AES/GCM/NoPadding"); }
    @Benchmark public Object random_uuid() { return UUID.randomUUID(); }
    @Benchmark public String mapper_per_call() throws Exception { return new ObjectMapper().writeValueAsString(parcel); }
    @Benchmark public String gson_per_call() { return new Gson().toJson(parcel); }
    @Benchmark public void logger_lookup() { Logger.getLogger("yard").fine(name); }
    @Benchmark public void log_caller_data() { AUDIT.info(name); }
    @Benchmark public Object setup_per_call() { return new DecimalFormatSymbols(Locale.GERMANY); }
    @Benchmark public int walk_in_loop() { int n = 0; for (Integer x : others) n += Collections.frequency(numbers, x); return n; }
}
