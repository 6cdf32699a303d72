/** The vectors that tell a policy its target: read from a file, or hashed from the target's name. */
package org.metanav.navigation.words;
