#include <nlohmann/json.hpp>

#include "presentation.hpp"

namespace treadle::loops {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const std::vector<Equation>& equations) {
  Json object = Json::object();
  for (const Equation& equation : equations) object[equation.subject] = equation.text;
  return object;
}

Json json_of(const Split& split) {
  return {{"iterations", json_of(split.iterations)}, {"elements", json_of(split.elements)}};
}

Json json_of(const StatementNote& statement) {
  return {{"name", statement.name},
          {"line", statement.place.line},
          {"column", statement.place.column},
          {"loops", statement.loops},
          {"text", statement.text}};
}

Json json_of(const DependenceNote& dependence) {
  Json distance = Json::array();
  for (const std::string& entry : dependence.distance) {
    const bool is_number = entry.find_last_of("+-*") != entry.size() - 1;
    distance.push_back(is_number ? Json(std::stoll(entry)) : Json(entry));
  }
  return {{"kind", dependence.kind},
          {"source", dependence.source},
          {"sink", dependence.sink},
          {"array", dependence.array},
          {"distance", distance}};
}

Json json_of(const LoopNote& loop) {
  return {{"name", loop.name},
          {"line", loop.place.line},
          {"column", loop.place.column},
          {"depth", loop.depth},
          {"statements", loop.statements},
          {"parallel", loop.verdict == "parallel"},
          {"verdict", loop.verdict},
          {"reason", loop.reason}};
}

Json json_of(const Remark& refusal) {
  return {{"function", refusal.function},
          {"line", refusal.place.line},
          {"column", refusal.place.column},
          {"reason", refusal.text}};
}

Json json_of(const Partition& partition);
Json json_of(const NestNote& nest);

template <class Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Json json_of(const Partition& partition) {
  return {{"statements", partition.statements}, {"splits", list_of(partition.splits)}};
}

Json json_of(const NestNote& nest) {
  return {{"function", nest.function},         {"line", nest.place.line},
          {"column", nest.place.column},       {"statements", list_of(nest.statements)},
          {"private", nest.private_variables}, {"dependences", list_of(nest.dependences)},
          {"loops", list_of(nest.loops)},      {"partitions", list_of(nest.partitions)},
          {"replicate", nest.to_replicate},    {"checks", nest.checks},
          {"inspections", nest.inspections}};
}

}  // namespace

std::string as_json(const std::string& file, const Explanation& explanation) {
  const Json object{{"file", file},
                    {"nests", list_of(explanation.nests)},
                    {"refused", list_of(explanation.refusals)}};
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace treadle::loops
