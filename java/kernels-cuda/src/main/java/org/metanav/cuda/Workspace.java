package org.metanav.cuda;

/** Device memory that only grows. Growing loses its contents. */
final class Workspace {
    private final Stream stream;
    private long address;
    private long bytes;

    Workspace(Stream stream) {
        this.stream = stream;
    }

    long address() {
        return address;
    }

    long bytes() {
        return bytes;
    }

    /** If there is no room it returns false, and stays as it was. */
    boolean reserve(long wanted) {
        if (wanted <= bytes) {
            return true;
        }
        long larger = stream.allocate(wanted);
        if (larger == 0) {
            return false;
        }
        stream.free(address);
        address = larger;
        bytes = wanted;
        return true;
    }
}
