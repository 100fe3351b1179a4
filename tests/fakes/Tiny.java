import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Gomocup engine that takes the first free point from the one that start.txt numbers. */
public final class Tiny {
  private static final int SIZE = 15;

  private Tiny() {}

  public static void main(String[] arguments) throws IOException {
    int start = Integer.parseInt(Files.readString(Path.of("start.txt")).trim());
    boolean[] taken = new boolean[SIZE * SIZE];
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      if (line.equals("END")) {
        return;
      }
      if (line.matches("(RE)?START.*")) {
        taken = new boolean[SIZE * SIZE];
        System.out.println("OK");
      }
      if (line.contains(",")) {
        String[] numbers = line.replace("TURN ", "").split(",");
        taken[Integer.parseInt(numbers[0]) + SIZE * Integer.parseInt(numbers[1])] = true;
      }
      if (line.matches("BEGIN|DONE|TURN.*")) {
        int point = start;
        while (taken[point]) {
          point = (point + 1) % taken.length;
        }
        taken[point] = true;
        System.out.println(point % SIZE + "," + point / SIZE);
      }
    }
  }
}
