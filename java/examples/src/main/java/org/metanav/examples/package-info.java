/** Programs that embed metanav through its public API. */
package org.metanav.examples;
