package dev.asynclint.model;

import java.util.List;

/** A type of which only the name is known: a primitive, an array, or a class that is missing. */
public final class NamedType extends AbstractType {
  private final String name;

  public NamedType(String name) {
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Provenance provenance() {
    return Provenance.SIGNATURE;
  }

  @Override
  public boolean isAbstract() {
    return false;
  }

  @Override
  public List<Type> supertypes() {
    return List.of();
  }

  @Override
  public List<Method> methods() {
    return List.of();
  }

  @Override
  public List<Field> enumConstants() {
    return List.of();
  }
}
