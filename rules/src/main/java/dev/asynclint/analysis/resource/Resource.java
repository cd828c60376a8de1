package dev.asynclint.analysis.resource;

import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.model.Field;
import java.util.List;

/**
 * A client, a pool, an executor or a connection, where it is made.
 *
 * @param what a noun phrase, such as "an executor"
 * @param steps the calls that lead to its making
 * @param fields all that hold it, or an object that does
 */
public record Resource(Site site, String what, List<Trace.Step> steps, List<Field> fields) {}
