// Fibers that the sanitizers can follow. The runtime itself is never instrumented: FOR_ASAN and
// FOR_TSAN say which sanitizer watches the kernel.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#ifdef FOR_ASAN
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef FOR_TSAN
#include <sanitizer/tsan_interface.h>
#endif

// swapcontext makes a system call at every switch, so it is only the fallback.
#if defined(__x86_64__) && defined(__ELF__) && !defined(PORTABLE_FIBERS)

using Context = void*;  // a stack pointer, with the callee-saved registers just above it
extern "C" void swap_context(Context* from, Context* to);
asm(R"(
    .pushsection .text
swap_context:
    .irp register, rbp, rbx, r12, r13, r14, r15
    push %\register
    .endr
    mov %rsp, (%rdi)
    mov (%rsi), %rsp
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    pop %rax
    jmp *%rax
    .popsection
)");

inline void make_context(Context* context, char* stack, size_t size, void (*body)()) {
    void** top = reinterpret_cast<void**>(stack + size);
    top[-2] = reinterpret_cast<void*>(body);  // top[-1] is its null return address
    *context = top - 8;
}

#else

#include <ucontext.h>

using Context = ucontext_t;
inline void swap_context(Context* from, Context* to) { swapcontext(from, to); }

inline void make_context(Context* context, char* stack, size_t size, void (*body)()) {
    getcontext(context);
    context->uc_stack.ss_sp = stack;
    context->uc_stack.ss_size = size;
    makecontext(context, body, 0);
}

#endif

class Fiber {
  public:
    // The body must call `entered` first, and never return.
    void create(void (*body)()) {
        void* memory = mmap(nullptr, stack_size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED || mprotect(memory, getpagesize(), PROT_NONE)) {
            perror("a fiber's stack");
            _exit(1);
        }
        stack = static_cast<char*>(memory);
        // Stacks whose tops all fell in one cache set would evict each other.
        static unsigned count;
        make_context(&context, stack, stack_size - count++ % 32 * 128, body);
#ifdef FOR_TSAN
        host_identity = __tsan_get_current_fiber();
        identity = __tsan_create_fiber(0);
#endif
    }

    bool created() const { return stack; }

    void resume() {
        leaving(stack, stack_size, identity);
        swap_context(&host, &context);
#ifdef FOR_ASAN
        __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
    }

    void suspend() {
        leaving(host_stack, host_stack_size, host_identity);
        swap_context(&context, &host);
        entered();
    }

    static void entered() {
#ifdef FOR_ASAN
        __sanitizer_finish_switch_fiber(nullptr, &host_stack, &host_stack_size);
#endif
    }

  private:
    static void leaving([[maybe_unused]] const void* next_stack, [[maybe_unused]] size_t size,
                        [[maybe_unused]] void* next_identity) {
#ifdef FOR_ASAN
        __sanitizer_start_switch_fiber(nullptr, next_stack, size);
#endif
#ifdef FOR_TSAN
        // A switch orders nothing: on a GPU the two threads would be running at once.
        __tsan_switch_to_fiber(next_identity, __tsan_switch_to_fiber_no_sync);
#endif
    }

    static constexpr size_t stack_size = 256 << 10;
    static inline Context host;
    static inline const void* host_stack;
    static inline size_t host_stack_size;
    static inline void* host_identity;

    Context context;
    char* stack = nullptr;
    void* identity = nullptr;
};

// Tell TSan that what came before a release is visible after an acquire of the same token.
#ifdef FOR_TSAN
inline void release(void* token) { __tsan_release(token); }
inline void acquire(void* token) { __tsan_acquire(token); }
#else
inline void release(void*) {}
inline void acquire(void*) {}
#endif
