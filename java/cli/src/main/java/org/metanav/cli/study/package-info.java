/** What a study compares, and its statistics. */
package org.metanav.cli.study;
