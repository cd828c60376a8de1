/** What library calls do, read from the TOML files beside this package. */
package dev.asynclint.catalogue;
