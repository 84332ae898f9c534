#include "loops/c/types.hpp"

#include <algorithm>

#include "loops/c/clang.hpp"
#include "loops/c/purity.hpp"

namespace treadle::loops {
namespace {

Type::Kind kind_of_type(CXTypeKind kind) {
  if (CXType_Bool <= kind && kind <= CXType_Int128) return Type::Kind::integer;
  switch (kind) {
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
      return Type::Kind::floating;
    case CXType_Pointer:
      return Type::Kind::pointer;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
      return Type::Kind::array;
    case CXType_Record:
    case CXType_Complex:
      return Type::Kind::record;
    default:
      return Type::Kind::other;
  }
}

CXType plain_type(CXType type) {
  return clang_getCanonicalType(clang_getNonReferenceType(type));
}

Type::Container container_of(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  if (type.kind != CXType_Record || clang_Type_getNumTemplateArguments(type) < 1 ||
      !taken(clang_getTypeSpelling(clang_getUnqualifiedType(type))).starts_with("std::"))
    return Type::Container::none;
  const std::string name = name_of(declaration);
  if (name == "span") return Type::Container::span;
  if (name == "array") return Type::Container::array;
  // A vector of bool packs its elements into shared words.
  const bool is_packed = clang_Type_getTemplateArgumentAsType(type, 0).kind == CXType_Bool;
  return name == "vector" && !is_packed ? Type::Container::vector : Type::Container::none;
}

/// Of a pointer, an array or a container. Else invalid.
CXType element_of(CXType type) {
  if (container_of(type) != Type::Container::none)
    return clang_Type_getTemplateArgumentAsType(type, 0);
  return type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
}

std::vector<CXCursor> fields_of(CXType record) {
  std::vector<CXCursor> fields;
  const auto collect = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(field);
    return CXVisit_Continue;
  };
  clang_Type_visitFields(record, collect, &fields);
  return fields;
}

/// Whether its fields are all of it, and each has bytes of its own.
bool is_sum_of_fields(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  const auto shares_bytes = [](CXCursor field) {
    return clang_Cursor_isBitField(field) != 0 ||
           clang_Cursor_isAnonymousRecordDecl(
               clang_getTypeDeclaration(clang_getCursorType(field))) != 0;
  };
  return type.kind == CXType_Record && declaration.kind != CXCursor_UnionDecl &&
         container_of(type) == Type::Container::none &&
         std::ranges::count(children_of(declaration), CXCursor_CXXBaseSpecifier, &CXCursor::kind) ==
             0 &&
         std::ranges::none_of(fields_of(type), shares_bytes);
}

void add_fields(CXType type, Field field, std::vector<Field>& fields) {
  if (is_sum_of_fields(type)) {
    for (const CXCursor member : fields_of(type)) {
      add_fields(plain_type(clang_getCursorType(member)),
                 {.path = field.path + '.' + name_of(member),
                  .offset = field.offset + clang_Cursor_getOffsetOfField(member) / 8},
                 fields);
    }
    return;
  }
  const std::int64_t bytes = std::max(clang_Type_getSizeOf(type), 0LL);
  while (type_from(type).kind == Type::Kind::array) type = plain_type(element_of(type));
  field.type = type_from(type);
  field.count = bytes / std::max(clang_Type_getSizeOf(type), 1LL);
  fields.push_back(field);
}

bool has_const_field(CXType type) {
  return std::ranges::any_of(fields_of(type), [](CXCursor field) {
    const CXType own = clang_getCanonicalType(clang_getCursorType(field));
    return clang_isConstQualifiedType(own) != 0 || has_const_field(own);
  });
}

bool is_plain_member(CXCursor member) {
  const bool is_given = clang_CXXMethod_isDefaulted(member) == 0;
  switch (member.kind) {
    case CXCursor_CXXBaseSpecifier:
      return false;
    case CXCursor_Destructor:
      return !is_given;
    case CXCursor_CXXMethod:
      return !is_given || name_of(member) != "operator=";
    case CXCursor_Constructor:  // The others are judged where they are called.
      return clang_CXXConstructor_isCopyConstructor(member) +
                         clang_CXXConstructor_isMoveConstructor(member) >
                     0
                 ? !is_given
                 : clang_CXXConstructor_isDefaultConstructor(member) == 0 ||
                       only_sets_members(member);
    case CXCursor_FieldDecl:
      return keeps_to_itself(member) && !is_reference(clang_getCursorType(member));
    default:
      return true;
  }
}

}  // namespace

bool is_reference(CXType type) {
  const CXTypeKind kind = clang_getCanonicalType(type).kind;
  return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

Type type_from(CXType type) {
  if (type.kind == CXType_Invalid) return {};
  CXType plain = plain_type(type);
  const auto spelling = [](CXType of) {
    return taken(clang_getTypeSpelling(clang_getUnqualifiedType(of)));
  };
  Type result{
      .name = spelling(clang_getNonReferenceType(type)),
      .canonical = spelling(plain),
      .is_volatile = clang_isVolatileQualifiedType(plain) != 0 || plain.kind == CXType_Atomic,
      .container = container_of(plain)};
  // Clang's name for an element of a vector is `value_type`, which means nothing outside it.
  if (type.kind == CXType_Auto ||
      has_any(names_in(result.name),
              {"value_type", "reference", "const_reference", "element_type", "size_type"}))
    result.name = result.canonical;
  if (plain.kind == CXType_Enum) {
    plain = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(plain)));
    // One without a name is compatible with this integer type.
    for (std::string* name : {&result.name, &result.canonical}) {
      if (name->find("(unnamed") != std::string::npos) *name = spelling(plain);
    }
  }
  result.kind = kind_of_type(plain.kind);
  if (result.container != Type::Container::none) {
    result.kind =
        result.container == Type::Container::array ? Type::Kind::array : Type::Kind::pointer;
  }
  if (result.kind == Type::Kind::other) return result;
  const std::int64_t bytes = std::clamp(clang_Type_getSizeOf(plain), 0LL, 1LL << 24);
  result.bits = plain.kind == CXType_Bool ? 1 : static_cast<int>(8 * bytes);
  result.is_unsigned = CXType_Bool <= plain.kind && plain.kind <= CXType_UInt128;
  if (result.is_address()) result.element = std::make_shared<Type>(type_from(element_of(plain)));
  if (result.element && result.kind == Type::Kind::array)
    result.is_simple = result.element->is_simple;
  if (result.kind != Type::Kind::record) return result;
  result.identity = clang_getUnqualifiedType(plain).data[0];
  result.is_simple = clang_isPODType(plain) != 0 && !has_const_field(plain);
  return result;
}

void add_layouts(CXType type, Layouts& layouts) {
  if (type.kind == CXType_Invalid) return;
  const CXType plain = plain_type(type);
  const CXType element = element_of(plain);
  if (element.kind != CXType_Invalid || kind_of_type(plain.kind) != Type::Kind::record) {
    add_layouts(element, layouts);
    return;
  }
  const auto [layout, is_new] = layouts.try_emplace(clang_getUnqualifiedType(plain).data[0]);
  if (!is_new) return;
  add_fields(plain, {}, layout->second);
  for (const CXCursor field : fields_of(plain)) add_layouts(clang_getCursorType(field), layouts);
}

bool only_sets_members(CXCursor constructor) {
  if (clang_CXXMethod_isDefaulted(constructor) != 0) return true;
  const auto may_reach_out = [](CXCursor part) {
    const CXType type = clang_getCursorType(part);
    const bool may_write =
        is_reference(type) && clang_isConstQualifiedType(clang_getNonReferenceType(type)) == 0;
    return part.kind == CXCursor_ParmDecl && (may_write || !type_from(type).is_number());
  };
  const CXCursor body = clang_getCursorDefinition(constructor);
  return !is_null(body) && keeps_to_itself(body) &&
         std::ranges::none_of(children_of(body), may_reach_out);
}

bool is_plain_record(CXType type) {
  const CXType plain = plain_type(type);
  const Type::Container container = container_of(plain);
  if (container == Type::Container::array || plain.kind == CXType_ConstantArray)
    return is_plain_record(element_of(plain));
  if (plain.kind != CXType_Record || clang_isPODType(plain) != 0) return true;
  CXCursor declaration = clang_getTypeDeclaration(plain);
  if (is_in_system_header(declaration)) return container == Type::Container::span;
  // libclang shows no members of a template's instance.
  if (const CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
      !is_null(pattern) &&
      std::ranges::count(children_of(declaration), CXCursor_FieldDecl, &CXCursor::kind) == 0)
    declaration = pattern;
  return std::ranges::all_of(children_of(declaration), is_plain_member) &&
         std::ranges::all_of(fields_of(plain), [](CXCursor field) {
           return is_plain_record(clang_getCursorType(field));
         });
}

}  // namespace treadle::loops
