package dev.asynclint.analysis.value;

import dev.asynclint.catalogue.Catalogue;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Names;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the calls that make and change the JDK's and Guava's collections do. */
public final class CollectionCalls {
  private static final Pattern OF_ELEMENTS =
      Pattern.compile("empty.*|singleton|singletonList|asList|of|new(Array|Linked)List|newHashSet");
  private static final Pattern CHANGES =
      Pattern.compile("(add|remove|offer|poll).*|clear|set|push|pop|sort|retainAll");

  private CollectionCalls() {}

  public static boolean changesItsReceiver(Call call) {
    return call.receiverType().isA(Names.COLLECTION)
        && CHANGES.matcher(call.method().name()).matches();
  }

  /**
   * The elements that a factory such as {@code singletonList} is given; null for any other call.
   */
  public static @Nullable List<Expr> elementsOf(Call call) {
    String owner = Catalogue.unshaded(call.method().owner().name());
    boolean ofALibrary =
        call.receiver() == null
            && owner.matches(
                "java\\.util\\.(Collections|Arrays|List|Set)|com\\.google\\.common\\.collect\\.\\w+");
    return ofALibrary && OF_ELEMENTS.matcher(call.method().name()).matches()
        ? call.arguments()
        : null;
  }

  /** Whether the field is one of the empty collections of {@code Collections}. */
  public static boolean isEmptyConstant(Field field) {
    return field.owner().name().equals("java.util.Collections");
  }

  /**
   * Whether the variable that is given the value is used once, so that nothing changes the value
   * first.
   */
  public static boolean isUsedOnce(Expr variable, Frame frame) {
    return frame.body().nodesAndAnonymousClasses().stream().filter(variable::equals).count() == 2;
  }
}
