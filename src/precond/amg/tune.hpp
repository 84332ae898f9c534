#pragma once
#include <chrono>
#include <cstdio>
#include <cstdlib>
inline double tune(const char* n, double d) { const char* v = std::getenv(n); return v ? std::atof(v) : d; }
inline void tick(const char* what) { static const bool on = std::getenv("TICK"); static auto last = std::chrono::steady_clock::now(); if (!on) return; auto now = std::chrono::steady_clock::now(); double ms = std::chrono::duration<double>(now - last).count()*1e3; if (ms > 4) std::fprintf(stderr, "%s %.0f; ", what, ms); last = now; }
