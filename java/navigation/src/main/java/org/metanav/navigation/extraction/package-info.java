/** The service that turns images into frames. The optional module metanav-perception provides it. */
package org.metanav.navigation.extraction;
