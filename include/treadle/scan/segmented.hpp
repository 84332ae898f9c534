// Scans that start again at each segment. What scan.hpp says of operations and types holds here.
#pragma once

#include <treadle/core/monoid.hpp>
#include <treadle/scan/detail/segment_scanner.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

/// A segment starts at the first element, and wherever `heads` is not zero.
template <detail::Array Flags, detail::Array In, detail::Array Out, class Op = Sum>
void inclusive_scan_by_flag(const Flags& heads, const In& in, Out&& out, const Op& op = {},
                            ThreadOptions options = {}) {
  using namespace detail;
  scan_segments<ScanKind::inclusive, HeadsFromFlags>(
      "the array of flags", reading(heads), reading(in), writing(out),
      std::optional<ValueOf<Out>>(), recognised<ValueOf<Out>>(op), Team(options.threads));
}

/// Each segment starts from `init`.
template <detail::Array Flags, detail::Array In, detail::Array Out, class Op = Sum>
void exclusive_scan_by_flag(const Flags& heads, const In& in, Out&& out,
                            const detail::ValueOf<Out>& init, const Op& op = {},
                            ThreadOptions options = {}) {
  using namespace detail;
  scan_segments<ScanKind::exclusive, HeadsFromFlags>(
      "the array of flags", reading(heads), reading(in), writing(out),
      std::optional<ValueOf<Out>>(init), recognised<ValueOf<Out>>(op), Team(options.threads));
}

/// A segment is a run of equal keys.
template <detail::Array Keys, detail::Array In, detail::Array Out, class Op = Sum>
void inclusive_scan_by_key(const Keys& keys, const In& in, Out&& out, const Op& op = {},
                           ThreadOptions options = {}) {
  using namespace detail;
  scan_segments<ScanKind::inclusive, HeadsFromKeys>(
      "the array of keys", reading(keys), reading(in), writing(out), std::optional<ValueOf<Out>>(),
      recognised<ValueOf<Out>>(op), Team(options.threads));
}

/// Each segment starts from `init`.
template <detail::Array Keys, detail::Array In, detail::Array Out, class Op = Sum>
void exclusive_scan_by_key(const Keys& keys, const In& in, Out&& out,
                           const detail::ValueOf<Out>& init, const Op& op = {},
                           ThreadOptions options = {}) {
  using namespace detail;
  scan_segments<ScanKind::exclusive, HeadsFromKeys>(
      "the array of keys", reading(keys), reading(in), writing(out),
      std::optional<ValueOf<Out>>(init), recognised<ValueOf<Out>>(op), Team(options.threads));
}

}  // namespace treadle
