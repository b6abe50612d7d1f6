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

def Given.vanishes (given : Given c) (k : Nat) :
    Test (∀ (K : Type) [FieldFor c.graph K], Says.vanishes K c k) := do
  let images ← given.images 1
  let ⟨h⟩ ← need (∀ i ∈ List.range c.count, c.labels.nth i = k → ∀ j < c.width 1,
    images.points.entry i j = 0) "the class with one part is not mapped to 0"
  proved fun K _ i hi own j hj => by
    rw [← images.same hi j hj, Matrix.row, h i (by simpa) own j hj, ofRat_zero]

def Given.classifies (given : Given c) :
    Test (∀ (K : Type) [FieldFor c.graph K], Says.classification K c) := do
  for fact in given.facts do
    if let ⟨.classification, holds⟩ := fact then return ⟨holds⟩
  throw "no earlier claim is a classification"

def Subject.rectifies (c : Subject) (depth units : Nat) : Test (c.Rectifies depth units) :=
  need _ s!"the first {depth} layers are not relu layers of at most {units} units in all"

def Given.separates (given : Given c) (depth units : Nat) :
    Test (∀ (K : Type) [FieldFor c.graph K],
      c.Rectifies depth units ∧ c.layers.size = depth + 1 ∧ Says.classification K c) := do
  let ⟨classifies⟩ ← given.classifies
  let ⟨size⟩ ← need (c.layers.size = depth + 1) s!"the hidden layers are not {depth}"
  let ⟨narrow⟩ ← c.rectifies depth units
  proved fun K _ => ⟨narrow, size, classifies K⟩

def Given.construction (given : Given c) (number : Nat) : Check (List (Proved c)) := do
  let ⟨(part, owner), dchd⟩ ← given.parts 0
  let m := c.classes.size
  let L (k : Nat) : Nat := owner.count k
  let two := need (m = 2) "the theorem is about two classes"
  match number with
  | 2 =>
    let ⟨two⟩ ← two
    let single (k : Nat) (hk : k < 2) : Check (List (Proved c)) := do
      let ⟨one⟩ ← need (L k = 1) "no class is a single part that is mapped to 0"
      let ⟨zero⟩ ← given.vanishes k
      let ⟨h⟩ ← given.separates 1 (L (1 - k))
      return [⟨.construction 2 part owner, fun K _ => ⟨dchd K, two, k, hk, one, zero K, h K⟩⟩,
        ⟨.vanishes k, zero⟩]
    single 0 (by omega) <|> single 1 (by omega)
  | 3 =>
    let ⟨two⟩ ← two
    let ⟨narrow⟩ ← c.rectifies 1 (L 0 * L 1)
    let ⟨(part', owner'), after⟩ ← given.parts 1
    let merged (k : Nat) (hk : k < 2) : Check (List (Proved c)) := do
      let ⟨one⟩ ← need (owner'.count k = 1 ∧ owner'.count (1 - k) ≤ L (1 - k))
        "no class has become one part"
      return [⟨.construction 3 part owner, fun K _ =>
        ⟨dchd K, two, narrow, part', owner', after K, k, hk, one⟩⟩]
    merged 0 (by omega) <|> merged 1 (by omega)
  | 4 =>
    let ⟨two⟩ ← two
    let ⟨h⟩ ← given.separates 2 (L 0 * L 1 + max (L 0) (L 1))
    return [⟨.construction 4 part owner, fun K _ => ⟨dchd K, two, h K⟩⟩]
  | 5 =>
    let ⟨one⟩ ← need (∀ k < m, L k = 1) "a class has more than one part"
    let ⟨h⟩ ← given.separates 1 (m * (m - 1))
    return [⟨.construction 5 part owner, fun K _ => ⟨dchd K, one, h K⟩⟩]
  | 6 =>
    let ⟨h⟩ ← given.separates 2 (∑ k < m, L k * (owner.size - L k + 1))
    return [⟨.construction 6 part owner, fun K _ => ⟨dchd K, h K⟩⟩]
  | _ => throw s!"there is no rule for Theorem {number}"

def Given.orthogonalLayer (given : Given c) (l : Nat) :
    Test (∃ units, Says.twoSided c l units ∧
      ∀ (K : Type) [FieldFor c.graph K], Says.gram c l units 0 none none) := do
  if let some ⟨units, twoSided⟩ := (c.layers.nth l).halves (c.width l) then
    for fact in given.facts do
      if let ⟨.gram k own penalty _ _, holds⟩ := fact then
        if h : k = l ∧ own = units ∧ penalty = 0 then
          return ⟨units, twoSided, fun K _ => h.1 ▸ h.2.1 ▸ h.2.2 ▸ ⟨(holds K).1, nofun, nofun⟩⟩
  throw s!"no earlier claim shows layer {l} to be orthogonal and bidirectional"

def Given.orthogonal (given : Given c) : Check (List (Proved c)) := do
  let ⟨classifies⟩ ← given.classifies
  let depth := c.layers.size - 1
  let ⟨pos⟩ ← need (0 < depth) "there is no hidden layer"
  let ⟨layers⟩ ← each depth fun l _ => given.orthogonalLayer l
  let factors ← given.factors (by omega) 0 depth
  return [⟨.orthogonal depth, fun K _ => ⟨pos, by omega, classifies K, fun l hl =>
    (layers l hl).imp fun _ h => ⟨h.1, h.2 K⟩⟩⟩, ⟨_, factors.holds⟩]

def paperTheorem : Rule := fun given claim => do
  claim.allow "kind number"
  let number ← claim.field "number" (between 2 11)
  if number = 11 then given.orthogonal else given.construction number

end Hullproof
