package dev.asynclint.model;

/** A field or an enum constant. */
public final class Field {
  private final Type owner;
  private final String name;
  private final Type type;
  private final boolean isFinal;

  public Field(Type owner, String name, Type type, boolean isFinal) {
    this.owner = owner;
    this.name = name;
    this.type = type;
    this.isFinal = isFinal;
  }

  public Type owner() {
    return owner;
  }

  public String name() {
    return name;
  }

  public Type type() {
    return type;
  }

  public boolean isFinal() {
    return isFinal;
  }

  public boolean isEnumConstant() {
    return owner.enumConstants().contains(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
