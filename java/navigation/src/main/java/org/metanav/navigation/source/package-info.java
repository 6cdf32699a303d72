/** Readers of the files in which users hold their scenes, splits and episodes. */
package org.metanav.navigation.source;
