package dev.asynclint.judge;

import dev.asynclint.judge.generator.Program;
import dev.asynclint.judge.run.Harm;
import java.util.Map;

/**
 * What the runs of a function showed.
 *
 * @param harms each with the inputs and outcomes of a run that shows it
 */
record Truth(Program program, Map<Harm, String> harms) {}
