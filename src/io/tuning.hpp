// The sizes that reading and writing are tuned with. They change speed and memory, not the values.
#pragma once

#include <cstdint>

namespace treadle::detail::io_tuning {

// Bytes

/// zlib's buffer. Its default of 8 KiB makes too many system calls.
inline constexpr unsigned kGzipBufferBytes = 1 << 16;
/// What libarchive is handed at a time, so that its cost for each call vanishes.
inline constexpr std::int64_t kArchiveBlockBytes = 1 << 18;
/// A piece of an uncompressed zip member is still in a core's cache when its CRC is computed.
inline constexpr std::int64_t kZipPieceBytes = 1 << 18;
/// Look-ahead grows in steps, since a file may be far shorter than its header says.
inline constexpr std::int64_t kLookAheadStepBytes = 1 << 16;
/// Bytes that are read only to reach a checksum pass through a buffer that fits the L1 cache.
inline constexpr std::int64_t kDrainBytes = 1 << 14;

// Text

/// A thread's share of a batch stays in its cache between being parsed and being stored. It is
/// also the limit on a line that docs/files.md states.
inline constexpr std::int64_t kTextBytesPerThread = 1 << 20;
/// Bounds the memory of the two batches that are held, however many threads there are.
inline constexpr std::int64_t kLargestTextBatch = 32 << 20;
/// One job of parsing. A batch has many for each thread, so that the threads finish together.
inline constexpr std::int64_t kTextPieceBytes = 1 << 15;
/// The rough cost of parsing, from which a team decides how many threads pay.
inline constexpr std::int64_t kParseCyclesPerByte = 4;
/// A Harwell-Boeing file reports progress about once a MiB, as other text does.
inline constexpr std::int64_t kLinesPerReport = 1 << 14;

// Arrays

/// Binary values between reports of progress: enough for threads to fill a huge page each.
inline constexpr std::int64_t kElementsPerStep = 1 << 20;
/// A streamed column is decoded in runs that stay in a core's cache.
inline constexpr std::int64_t kCellsAtOnce = 1 << 14;

// Writing

/// One job of encoding, and one gzip member: long enough to compress well.
inline constexpr std::int64_t kItemsPerBlock = 1 << 13;
/// Enough to even out the threads' work, while little of the file is held.
inline constexpr std::int64_t kBlocksPerThread = 4;
/// Spooled values that are read back at a time: enough blocks for several threads.
inline constexpr std::int64_t kSpooledAtOnce = 1 << 18;

}  // namespace treadle::detail::io_tuning
