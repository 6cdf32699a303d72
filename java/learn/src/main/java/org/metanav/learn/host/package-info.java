/** What the public classes share to serve a host program: guarded memory, and passes over its spans. */
package org.metanav.learn.host;
