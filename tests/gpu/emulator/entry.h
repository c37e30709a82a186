// Follows a kernel's source: reads the parameter types off KERNEL, and calls it.
#pragma once

#include "cuda.h"

namespace emulator {

template <class T>
constexpr Parameter described = {T(0.5) != 0 ? 'f' : T(-1) < 0 ? 'i' : 'u', sizeof(T)};
template <class T>
constexpr Parameter described<T*> = {described<T>.kind, sizeof(T), true, true};
template <class T>
constexpr Parameter described<const T*> = {described<T>.kind, sizeof(T), true, false};

template <class Function>
struct Signature;

template <class... Types>
struct Signature<void(Types...)> {
    static constexpr Parameter list[] = {described<Types>..., {}};

    // Braces, unlike a call, evaluate their arguments from left to right.
    Signature(Types... arguments) { ::KERNEL(arguments...); }
    static void call(const Bits* next) { Signature{from_bits<Types>(*next++)...}; }
};

const Parameter* const parameters = Signature<decltype(::KERNEL)>::list;

void call_kernel(const Bits* arguments) { Signature<decltype(::KERNEL)>::call(arguments); }

}  // namespace emulator
