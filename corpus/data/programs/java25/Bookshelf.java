import java.util.*;
import java.util.concurrent.atomic.*;

public class Bookshelf {
    static final AtomicInteger IDS = new AtomicInteger();

    enum Genre { FICTION, SCIENCE, HISTORY }

    record Book(int id, String title, Genre genre, double price) {
        Book(String title, Genre genre, double price) { this(IDS.incrementAndGet(), title, genre, price); }
    }

    public static void main(String[] args) {
        var shelf = new LinkedHashMap<String, Book>();
        for (String line : "Dune;fiction;9.99\nCosmos;science;14.5\nSPQR;history;12\nEmma;fiction;4.25".split("\\R")) {
            StringTokenizer fields = new StringTokenizer(line, ";");
            Book book = new Book(fields.nextToken(), Genre.valueOf(fields.nextToken().toUpperCase(Locale.ROOT)),
                    Double.valueOf(fields.nextToken()));
            shelf.put(book.title(), book);
        }
        EnumMap<Genre, Double> totals = new EnumMap<>(Genre.class);
        totals.put(Genre.HISTORY, 0.0);
        shelf.values().forEach(book -> totals.merge(book.genre(), book.price(), Double::sum));
        totals.forEach((genre, total) -> System.out.printf(Locale.US, "%-10s $%,7.2f%n", genre, total));
        System.out.println(shelf.firstEntry().getValue() + " .. " + shelf.lastEntry().getKey());
        System.out.println(EnumSet.complementOf(EnumSet.of(Genre.SCIENCE)) + " " + IDS + " " + Book.class.isRecord());
    }
}
