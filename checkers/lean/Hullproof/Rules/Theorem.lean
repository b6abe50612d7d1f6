import Hullproof.Rules.Distance
/-! `theorem`: the earlier claims are an instance of one of the paper's theorems. -/
namespace Hullproof
open Json
variable {c : Subject}

/-- The latest decomposition at a depth. -/
def Given.parts (given : Given c) (depth : Nat) :
    Check { found : Array Nat × Array Nat // ∀ (K : Type) [FieldFor c.graph K],
              (Statement.decomposition depth found.1 found.2).Holds K c } := do
  for fact in given.facts do
    if let ⟨.decomposition d part owner, holds⟩ := fact then
      if h : d = depth then return ⟨(part, owner), h ▸ holds⟩
  throw s!"no earlier claim is a decomposition at depth {depth}"

def Given.vanishes (given : Given c) (k : Nat) : Check (Proved c) := do
  let images ← given.images 1
  let ⟨h⟩ ← need (∀ i ∈ List.range c.count, c.labels.nth i = k → ∀ j < c.width 1,
    images.points.entry i j = 0)
    "the class with one part is not mapped to 0"
  return ⟨.vanishes k, fun K _ i hi own j hj => by
    rw [← images.same hi j hj, Matrix.row, h i (by simpa) own j hj, ofRat_zero]⟩

def paperTheorem : Rule := fun {c} given claim => do
  claim.allow "kind number"
  let number ← claim.field "number" (between 2 11)
  let ⟨chain⟩ ← c.needLayers
  require (number = 3 || given.facts.any (·.statement matches .classification)) "no earlier claim \
    is a classification"
  if number = 11 then
    let hidden := c.layers.size - 1
    require (hidden > 0 && (List.range hidden).all fun k =>
      given.facts.any
        (match ·.statement with | .gram l _ penalty _ _ => l == k && penalty == 0 | _ => false) &&
      given.facts.any (match ·.statement with | .twoSided l _ => l == k | _ => false))
        "a layer is not proved orthogonal and bidirectional"
    let factors ← given.factors chain 0 hidden
    return [⟨_, factors.holds⟩]
  let ⟨(part, owner), dchd⟩ ← given.parts 0
  let ⟨bounded⟩ ←
    need (WithinBounds number c.classes.size owner
    (c.layers.toList.take (if number = 3 then 1 else c.layers.size - 1)))
    "the layers or the parts are not those of the theorem"
  let result : Proved c :=
    ⟨.withinBounds number part owner, fun K _ => ⟨dchd K, bounded⟩⟩
  if number = 2 then
    let single (k : Nat) : Check (Proved c) := do
      require (owner.count k = 1 && (c.layers.nth 0).units ≤ owner.count (1 - k)) "the class that \
        is mapped to 0 has several parts"
      given.vanishes k
    return [result, ← single 0 <|> single 1]
  if number = 3 then
    let after := (← given.parts 1).1.2
    require ([0, 1].any fun k => after.count k = 1 && after.count (1 - k) ≤ owner.count (1 - k))
      "no class has become one part"
  return [result]

end Hullproof
