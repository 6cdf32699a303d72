/** Pictures of scenes and walks, and the HTML page that reports on runs. */
package org.metanav.cli.report;
