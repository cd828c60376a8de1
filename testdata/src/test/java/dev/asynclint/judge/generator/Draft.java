package dev.asynclint.judge.generator;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** What all productions share while one function is written: chance, names, classes, the slip. */
final class Draft {
  static final int NO_SLIP = -1;

  /** Many of these promise what the method does not do. */
  private static final List<String> VERBS =
      List.of(
          "is",
          "has",
          "read",
          "check",
          "handle",
          "process",
          "load",
          "fetch",
          "query",
          "init",
          "ensure",
          "await",
          "join",
          "complete",
          "fail",
          "log",
          "try",
          "get",
          "build",
          "close",
          "emit",
          "retry",
          "sleep",
          "validate",
          "on");

  private static final List<String> NOUNS =
      List.of(
          "Ok",
          "Down",
          "Closed",
          "Done",
          "Ready",
          "Empty",
          "Order",
          "Price",
          "Sync",
          "Blocking",
          "Async",
          "Once",
          "Result",
          "Error",
          "Null",
          "Cache",
          "Quietly",
          "Later",
          "Stock");

  final Set<Construct> constructs = EnumSet.noneOf(Construct.class);
  final List<Slip> offeredSlips = new ArrayList<>();
  final List<ClassText> classes = new ArrayList<>();
  final List<String> cancellations = new ArrayList<>();
  final ClassText function;
  final ClassText service;
  final ClassText utilities;
  boolean canTimeOut;
  boolean cancellingCompletes;

  private final long seed;
  private final SplittableRandom random;
  private final int slipToTake;
  private final Map<String, Integer> nameCounts = new HashMap<>();
  private final Set<String> claimed = new HashSet<>();
  private boolean slipsAllowed = true;

  /** Takes the slip that is offered with that index. */
  Draft(long seed, int slipToTake) {
    this.seed = seed;
    this.random = new SplittableRandom(seed);
    this.slipToTake = slipToTake;
    function = newClass("Lookup", ClassText.Role.FUNCTION);
    service = newClass("Service", ClassText.Role.SERVICE);
    utilities = newClass("Utilities", ClassText.Role.PLAIN);
  }

  ClassText newClass(String stem, ClassText.Role role) {
    ClassText text = new ClassText(name(stem) + "_" + seed, role);
    classes.add(text);
    return text;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int times) {
    return below(times) == 0;
  }

  String anyOf(String... spellings) {
    return anyOf(List.of(spellings));
  }

  <T> T anyOf(List<T> options) {
    return options.get(below(options.size()));
  }

  String name(String stem) {
    int count = nameCounts.merge(stem, 1, Integer::sum);
    return count == 1 ? stem : stem + count;
  }

  String methodName() {
    return name(anyOf(VERBS) + anyOf(NOUNS));
  }

  /** True only the first time. A property that is tested once leaves no branch dead. */
  boolean claim(String property) {
    return claimed.add(property);
  }

  /** Offers a slip at this point, and says whether to make it. */
  boolean slips(Slip slip) {
    if (!slipsAllowed) {
      return false;
    }
    offeredSlips.add(slip);
    return offeredSlips.size() - 1 == slipToTake;
  }

  /** Keeps slips out of code where no run could show them. */
  String withSlipsIf(boolean wouldShow, Supplier<String> code) {
    boolean before = slipsAllowed;
    slipsAllowed &= wouldShow;
    String text = code.get();
    slipsAllowed = before;
    return text;
  }
}
