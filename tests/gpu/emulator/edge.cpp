// Linked once before the kernel and once after it. The linker keeps uninitialised statics in the
// order of their files, so the two edges enclose exactly the kernel's __shared__ variables, even
// those in templates, where GCC ignores a section attribute.

namespace emulator {

char* EDGE() {
    alignas(16384) static char edge;  // whole pages, so that the runtime can map them afresh
    return &edge;
}

}  // namespace emulator
