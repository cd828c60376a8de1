/** The analyses of one async function, as the rules see them. */
package dev.asynclint.analysis;
