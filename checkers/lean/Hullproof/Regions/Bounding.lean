import Hullproof.Regions.Steps
/-! The tokens that bound or split a branch, whatever is to be proved of it. -/
namespace Hullproof.Problem
variable {g : Graph} {p : Option Precision} (P : Problem g p) {S : Run g p → Prop}

def start : Check (Branch P.Region) := do
  require (allBelow (fun j => P.lower.nth j ≤ P.upper.nth j) (g.width 0)) "the box is empty"
  Branch.start P.grid (table (g.width 0) fun j => (P.lower.nth j, P.upper.nth j))
    fun w hw j hj => by rw [nth_table _ hj]; exact P.inBox w hw j hj

inductive Bounded (S : Run g p → Prop)
  | goesOn (b : Branch S) (listed : Array (Nat × Nat))
  | empty (h : ∀ w, ¬ S w)

def bound (b : Branch S) (within : ∀ w, S w → P.Region w) (listed : Array (Nat × Nat))
    (letter : Char) (text : ByteArray) : Check (Bounded S) := do
  let place (text : ByteArray) := boundedPlace g P.grid b.ranges.size (splitOn text ':').toList
  match letter with
  | 'i' =>
    let missing := (← parseIndex g.size text) + 1 - b.ranges.size
    return .goesOn (← missing.foldM (fun _ _ b => b.extend P.grid) b) listed
  | 't' | 'u' | 'w' =>
    require (letter != 'w' || 3 ≤ P.version && !text.isEmpty) "w needs version 3, and a node"
    let nodes ← if text.isEmpty
      then pure <| (List.range b.ranges.size).filterMap fun v => match (g.nth v).operation with
        | .rectifier source => if (g.nth source).affine?.isSome then source else none
        | _ => none
      else ([·.1]) <$> place (text ++ ":0".toUTF8)
    let chosen : Chosen := fun _ below above => letter == 'w' || above && (letter == 'u' || below)
    return .goesOn (← nodes.foldlM (P.tighten · within chosen) b) listed
  | 'x' =>
    require (3 ≤ P.version) "x needs version 3"
    let #[node, digits] := splitOn text ':' | throw "a token is malformed"
    let ⟨v, _⟩ ← place (node ++ ":0".toUTF8)
    let ends ← readEnds (g.width v) digits
    return .goesOn (← P.tighten b within (fun k _ _ => ends k) v) listed
  | 'a' | 'A' | 'b' | 'B' =>
    let parts := (splitOn text ';').toList
    let ⟨v, i⟩ ← place (parts.headD .empty)
    let choices ← readChoices P.places v listed parts.tail
    let ⟨(l, u), holds⟩ ← b.endsAt v i
    let ⟨least, above⟩ ← if letter.toLower == 'a' then P.lowerEnd b within choices v i (2 ^ 30)
      else pure ⟨l, fun w hw => (holds w hw).1⟩
    let ⟨most, below⟩ ← if letter.toLower == 'b' then P.upperEnd b within choices v i (2 ^ 30)
      else pure ⟨u, fun w hw => (holds w hw).2⟩
    if letter.isUpper then
      let ⟨crossed⟩ ← need (most < least) s!"value {i} of node {v} does not empty the branch"
      return .empty fun w hw =>
        absurd (le_of_cast (Std.le_trans (above w hw) (below w hw))) (Rat.not_le.2 crossed)
    let b ← b.narrowOne P.grid v i (clamp least l u) (clamp most l u) fun w hw =>
      have inside := holds w hw
      ⟨clamp_le _ (above w hw) inside.1, le_clamp _ (below w hw) inside.2⟩
    return .goesOn b listed
  | 'l' => return .goesOn b (← extendList g P.places listed text)
  | _ => throw "a token is unknown"

structure Split (S : Run g p → Prop) where
  (node unit : Nat) (level : Rat)
  low : Branch fun w => S w ∧ w.z node unit ≤ ⟦level⟧
  high : Branch fun w => S w ∧ ⟦level⟧ ≤ w.z node unit

/-- `s`, `h` and `v`. -/
def split (b : Branch S) (letter : Char) (text : ByteArray) : Check (Split S) := do
  let parts := splitOn text ':'
  let ⟨v, i⟩ ←
    boundedPlace g P.grid b.ranges.size (if letter == 'v' then parts.pop else parts).toList
  let ⟨(l, u), holds⟩ ← b.endsAt v i
  let level ← if letter == 's' then pure 0
    else down P.grid.step <$> if letter == 'v' then parseNumber parts.back! else pure ((l + u) / 2)
  let low ← (b.restrict (T := fun w => S w ∧ w.z v i ≤ ⟦level⟧) fun _ => And.left).narrowOne
      P.grid v i (min l level) (min u level) fun w hw => by
    have : ⟦l⟧ ≤ _ ∧ _ ≤ ⟦u⟧ := holds w hw.1
    have := min_cases w.K l level; have := min_cases w.K u level; have := hw.2; clear holds; grind
  let high ← (b.restrict (T := fun w => S w ∧ ⟦level⟧ ≤ w.z v i) fun _ => And.left).narrowOne
      P.grid v i (max l level) (max u level) fun w hw => by
    have : ⟦l⟧ ≤ _ ∧ _ ≤ ⟦u⟧ := holds w hw.1
    have := max_cases w.K l level; have := max_cases w.K u level; have := hw.2; clear holds; grind
  return ⟨v, i, level, low, high⟩

end Hullproof.Problem
