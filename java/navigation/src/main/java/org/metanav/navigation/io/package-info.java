/** JSON, NPY and HDF5 files, read within limits, and with faults reported by the file's name. */
package org.metanav.navigation.io;
