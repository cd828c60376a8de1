package dev.asynclint.analysis.flow;

/**
 * That the left term compares to the right one in one of the given ways.
 *
 * @param orderings a set of the bits {@link #LESS}, {@link #EQUAL} and {@link #GREATER}
 */
public record Claim(Term left, Term right, int orderings) {
  static final int LESS = 1;
  static final int EQUAL = 2;
  static final int GREATER = 4;
  static final int ANY = LESS | EQUAL | GREATER;

  public static Claim equal(Term left, Term right) {
    return new Claim(left, right, EQUAL);
  }

  public static Claim isTrue(Term term) {
    return equal(term, Term.TRUE);
  }

  public static Claim isNull(Term term) {
    return equal(term, Term.NULL);
  }

  public Claim negated() {
    return new Claim(left, right, ANY & ~orderings);
  }

  Claim holding(boolean truth) {
    return truth ? this : negated();
  }

  Claim mirrored() {
    int swapped = (orderings & EQUAL) | ((orderings & LESS) << 2) | ((orderings & GREATER) >> 2);
    return new Claim(/* left= */ right, /* right= */ left, swapped);
  }
}
