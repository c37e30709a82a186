// One launch, as a process of its own, so that a crash or a sanitizer cannot take pytest with it.
//
// With any argument it prints the kernel's parameters. Otherwise it reads 64-bit words: blocks,
// threads, the order, and a count of buffers; each buffer's size, whether it is writable, and its
// bytes; and each argument, as a scalar's bits or as a buffer's number and an offset. It answers
// with the bytes of the writable buffers.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime.h"

using namespace emulator;

namespace {

struct Buffer {
    Bits size, writable;
    void* bytes;
};

void check(bool done, const char* what) {
    if (done) return;
    fprintf(stderr, "the emulator could not %s\n", what);
    _exit(1);
}

Bits read_word() {
    Bits word;
    check(fread(&word, sizeof word, 1, stdin) == 1, "read its input");
    return word;
}

// Each buffer is an allocation of its exact size, for ASan to guard. CuPy's empty array is null.
Buffer read_buffer() {
    Buffer buffer = {read_word(), read_word(), nullptr};
    if (!buffer.size) return buffer;
    check(!posix_memalign(&buffer.bytes, 256, buffer.size), "allocate a buffer");
    check(fread(buffer.bytes, buffer.size, 1, stdin) == 1, "read a buffer");
    return buffer;
}

}  // namespace

int main(int words, char**) {
    int count = 0;
    for (; parameters[count].size; count++) {
        const Parameter& p = parameters[count];
        if (words > 1) printf("%c%d %d %d\n", p.kind, p.size, p.pointer, p.writable);
    }
    if (words > 1) return 0;

    Bits blocks = read_word(), threads = read_word(), backward = read_word();
    Bits buffer_count = read_word();
    Buffer* buffers = static_cast<Buffer*>(calloc(buffer_count + 1, sizeof(Buffer)));
    for (Bits b = 0; b < buffer_count; b++) buffers[b] = read_buffer();
    Bits* arguments = static_cast<Bits*>(calloc(count + 1, sizeof(Bits)));
    for (int i = 0; i < count; i++) {
        arguments[i] = read_word();
        if (parameters[i].pointer) arguments[i] = Bits(buffers[arguments[i]].bytes) + read_word();
    }

    run_grid(blocks, threads, backward, arguments);

    for (Bits b = 0; b < buffer_count; b++)
        if (buffers[b].writable && buffers[b].size)
            check(fwrite(buffers[b].bytes, buffers[b].size, 1, stdout) == 1, "write a buffer");
    _exit(fflush(stdout) != 0);
}
