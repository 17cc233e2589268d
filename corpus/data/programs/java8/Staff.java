import java.util.*;

public class Staff {
    static class Person implements Comparable<Person> {
        final String name;
        final int age;
        final String team;

        Person(String name, int age, String team) {
            this.name = Objects.requireNonNull(name, "name");
            this.age = age;
            this.team = team;
        }

        public int compareTo(Person other) { return Integer.compare(age, other.age); }
        @Override public boolean equals(Object o) { return o instanceof Person && Objects.equals(name, ((Person) o).name); }
        @Override public int hashCode() { return Objects.hash(name, 1); }
        @Override public String toString() { return name + ":" + age; }
    }

    public static void main(String[] args) {
        List<Person> people = Arrays.asList(new Person("Ann", 41, "red"), new Person("Bob", 29, null),
                new Person("Cy", 41, "blue"), new Person("Ann", 23, "red"));
        Collections.sort(people);
        System.out.println(people + " " + new HashSet<>(people));
        people.sort(Comparator.comparing((Person p) -> p.team, Comparator.nullsLast(Comparator.<String>naturalOrder()))
                .thenComparingInt(p -> -p.age));
        System.out.println(people + " " + Collections.min(people, Comparator.comparingDouble(p -> p.name.length())));
        for (Person person : people) {
            Optional<String> team = Optional.ofNullable(person.team).filter(t -> t.length() < 4).map(String::toUpperCase);
            System.out.println(team + " " + team.orElse("none") + " " + team.isPresent());
        }
    }
}
