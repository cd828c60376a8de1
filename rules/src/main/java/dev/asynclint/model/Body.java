package dev.asynclint.model;

import java.util.List;

/** The parameters and statements of a method or closure. */
public record Body(List<Variable> parameters, Stmt.Block block) {}
