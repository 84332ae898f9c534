#include <treadle/io/machine_file.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include <treadle/core/error.hpp>

namespace treadle {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMachineVersion = 2;

/// The number under `key`, which must lie in [least, most].
double number_at(const Json& object, const char* key, std::optional<double> otherwise, double least,
                 double most = 1e30) {
  if (!object.contains(key)) {
    if (!otherwise) throw Error(fmt::format("\"{}\" is missing", key));
    return *otherwise;
  }
  const Json& value = object.at(key);
  if (value.is_number() && value.get<double>() >= least && value.get<double>() <= most)
    return value;
  throw Error(fmt::format("\"{}\" must be a number from {:g} to {:g}, not {}", key, least, most,
                          value.dump()));
}

/// A misspelt key would otherwise leave its default in place.
void check_keys(const Json& object, std::initializer_list<std::string_view> known) {
  if (!object.is_object()) throw Error("an object in braces is needed, not " + object.dump());
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(known, key) > 0) continue;
    throw Error(fmt::format("\"{}\" is no key here; the keys are {}", key, fmt::join(known, ", ")));
  }
}

Network network_in(const Json& object) {
  check_keys(object, {"latency", "bandwidth", "duplex", "gap", "overlap"});
  const Link link{number_at(object, "latency", std::nullopt, 0),
                  number_at(object, "bandwidth", std::nullopt, 1)};
  return {link, link.bandwidth * number_at(object, "duplex", 1, 1e-6),
          number_at(object, "gap", link.latency / 4, 0), number_at(object, "overlap", 0, 0, 1)};
}

Machine machine_in(const Json& root) {
  if (const double version = number_at(root, "version", std::nullopt, 1);
      version != 1 && version != kMachineVersion) {
    throw Error(fmt::format("it has version {}, and this Treadle reads versions 1 to {}", version,
                            kMachineVersion));
  }
  check_keys(root, {"version", "cores", "cache_bytes", "formats", "network"});
  const Json cores = root.value("cores", Json());
  if (!cores.is_array() || cores.empty()) throw Error("\"cores\" must be a list of speeds");
  Machine machine{.cores = {}};
  for (const Json& core : cores) {
    check_keys(core, {"product_speed", "memory_bandwidth"});
    machine.cores.push_back({number_at(core, "product_speed", std::nullopt, 1),
                             number_at(core, "memory_bandwidth", std::nullopt, 1)});
  }
  machine.cache_bytes = number_at(root, "cache_bytes", machine.cache_bytes, 1);
  const Json formats = root.value("formats", Json::object());
  check_keys(formats, {"csr", "diagonals", "symmetric-diagonals", "blocks", "symmetric-blocks",
                       "slices", "clusters", "panels"});
  for (const auto& [name, speed] : formats.items()) {
    check_keys(speed, {"cached", "streamed"});
    machine.formats[name] = {number_at(speed, "cached", 1, 1e-6),
                             number_at(speed, "streamed", 1, 1e-6)};
  }
  if (root.contains("network")) machine.network = network_in(root.at("network"));
  return machine;
}

}  // namespace

std::string machine_json(const Machine& machine) {
  Json root{{"version", kMachineVersion}};
  for (const CoreSpeed& core : machine.cores) {
    root["cores"].push_back({{"product_speed", std::round(core.product)},
                             {"memory_bandwidth", std::round(core.memory)}});
  }
  root["cache_bytes"] = std::round(machine.cache_bytes);
  for (const auto& [name, speed] : machine.formats)
    root["formats"][name] = {{"cached", speed.cached}, {"streamed", speed.streamed}};
  if (const auto& network = machine.network) {
    root["network"] = {{"latency", network->link.latency},
                       {"bandwidth", std::round(network->link.bandwidth)},
                       {"duplex", network->swap_bandwidth / network->link.bandwidth},
                       {"gap", network->gap},
                       {"overlap", network->overlap}};
  }
  return root.dump(2) + '\n';
}

Machine read_machine(const std::filesystem::path& path) try {
  std::ifstream file(path);
  if (!file) throw Error(fmt::format("cannot read it: {}", std::strerror(errno)));
  return machine_in(
      Json::parse(file, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true));
} catch (const Json::parse_error& error) {
  const std::string_view words = error.what();  // after the library's own code for them
  throw Error(fmt::format("{}: {}", path.string(), words.substr(words.find(' ') + 1)));
} catch (const std::bad_alloc&) {
  throw;  // no fault of the file
} catch (const std::exception& error) {
  throw Error(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace treadle
