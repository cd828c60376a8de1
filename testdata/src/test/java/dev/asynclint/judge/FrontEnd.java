package dev.asynclint.judge;

import java.io.IOException;
import java.util.List;

/** The plugin or the scanner of some build. */
interface FrontEnd {
  List<Finding> check(Batch batch) throws IOException, InterruptedException;
}
