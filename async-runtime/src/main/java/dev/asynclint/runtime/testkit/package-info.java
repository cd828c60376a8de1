/** Runs an async function against slow, failing and silent responses, and names what goes wrong. */
package dev.asynclint.runtime.testkit;
