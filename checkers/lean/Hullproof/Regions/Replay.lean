import Hullproof.Regions.Steps
/-! The replay of a proof. When a branch has ended, no run of it meets one of its open cases. -/
namespace Hullproof.Problem
variable {g : Graph} {p : Option Precision} (P : Problem g p)

structure Cursor where
  tokens : List ByteArray
  /-- The pieces that have not been used. -/
  pieces : Array (Option ByteArray)
def Cursor.enter (cursor : Cursor) (k : Nat) : Check Cursor := do
  let some text := cursor.pieces.nth k | throw s!"piece {k} is missing, or used twice"
  return ⟨(splitOn text ' ').toList, cursor.pieces.set! k none⟩

/-- Reads the tokens of one branch, of the runs `S`. It returns what `ended` makes of the branch's
result, so that it can loop. -/
def close {Goal : Prop} : (fuel : Nat) → (S : Run g p → Prop) → Branch S → (∀ w, S w → P.Region w) →
    (cases : List Nat) →
    (listed : List (Nat × Nat)) → Cursor → (ended : (∀ w, S w → ∀ k ∈ cases, ¬ P.Met k w) → Goal) →
      Check { _rest : Cursor // Goal }
  | _, _, _, _, [], _, cursor, ended => return ⟨cursor, ended nofun⟩
  | 0, _, _, _, _, _, _,
      _ | _, _, _, _, _, _, ⟨[], _⟩, _ => throw "a piece ends before its last branch"
  | fuel + 1, S, b, within, cases, listed, ⟨token :: tokens, pieces⟩, ended => do
    let (letter, text, cursor) := (peek token 0, afterFirst token, Cursor.mk tokens pieces)
    let place (text : ByteArray) := boundedPlace g b.ranges.size (splitOn text ':').toList
    let isOpen (k : Nat) := require (k ∈ cases) s!"case {k} is not open"
    match letter with
    | 'i' =>
      let b ← ((← parseIndex g.size text) + 1 - b.ranges.size).foldM (fun _ _ b =>
        b.extend P.grid) b
      close fuel S b within cases listed cursor ended
    | 't' | 'u' | 'w' =>
      require (letter != 'w' || 3 ≤ P.version && !text.isEmpty) "w needs version 3, and a node"
      let nodes ← if text.isEmpty
        then pure (((List.range b.ranges.size).filterMap fun v =>
          (Rectifier.find g v).toOption.map (·.1)).filter fun v => (g.nth v).affine?.isSome)
        else ([·.1]) <$> place (text ++ ":0".toUTF8)
      let chosen (_ : Nat) (l u : Rat) : Bool := letter == 'w' || 0 < u && (letter == 'u' || l < 0)
      close fuel S (← nodes.foldlM (P.tighten · within chosen) b) within cases listed cursor ended
    | 'x' =>
      require (3 ≤ P.version) "x needs version 3"
      let #[node, digits] := splitOn text ':' | throw "a token is malformed"
      let ⟨v, _⟩ ← place (node ++ ":0".toUTF8)
      let ends ← readEnds (g.width v) digits
      close fuel S (← P.tighten b within (fun k _ _ => ends.getD k false) v) within cases listed
        cursor ended
    | 'a' | 'A' | 'b' | 'B' =>
      let parts := (splitOn text ';').toList
      let ⟨v, i⟩ ← place (parts.headD .empty)
      let choices ← readChoices g P.shape.isSome v listed parts.tail
      let ⟨r, holds⟩ ← b.range v
      let l := r.lower.nth i; let u := r.upper.nth i
      let ⟨least, above⟩ ← if letter.toLower == 'a' then P.lowerEnd b within choices v i (2 ^ 30)
                             else pure ⟨l, fun w hw => ((holds w hw).inside i i.2).1⟩
      let ⟨most, below⟩ ← if letter.toLower == 'b' then P.upperEnd b within choices v i (2 ^ 30)
                            else pure ⟨u, fun w hw => ((holds w hw).inside i i.2).2⟩
      if letter.isUpper then
        let ⟨crossed⟩ ← need (most < least) s!"value {i} of node {v} does not empty the branch"
        return ⟨cursor, ended fun w hw =>
          absurd (le_of_cast (Std.le_trans (above w hw) (below w hw))) (Rat.not_le.2 crossed)⟩
      let b ← b.narrowOne P.grid v i (clamp least l u) (clamp most l u) fun w hw =>
        have inside := (holds w hw).inside i i.2; ⟨clamp_le _ (above w hw) inside.1,
          le_clamp _ (below w hw) inside.2⟩
      close fuel S b within cases listed cursor ended
    | 'l' => close fuel S b within cases (← extendList g P.shape.isSome listed text) cursor ended
    | 's' | 'h' | 'v' =>
      let parts := splitOn text ':'
      let ⟨v, i⟩ ← boundedPlace g b.ranges.size (if letter == 'v' then parts.pop else parts).toList
      let ⟨r, holds⟩ ← b.range v
      let l := r.lower.nth i; let u := r.upper.nth i
      let level ←
        cut P.grid.step (← if letter == 'v' then parseNumber parts.back!
                             else pure (if letter == 'h' then (l + u) / 2 else 0))
      let low ← (b.restrict (T := fun w => S w ∧ w.z v i ≤ ⟦level⟧) fun _ => And.left).narrowOne
          P.grid v i (min l level) (min u level) fun w hw => by
        have : ⟦l⟧ ≤ _ ∧ _ ≤ ⟦u⟧ := (holds w hw.1).inside i i.2
        have := min_cases w.K l
          level; have := min_cases w.K u level; have := hw.2; clear holds ended within close; grind
      let ⟨cursor, first⟩ ← close fuel _ low (fun w hw => within w hw.1) cases listed cursor id
      let high ← (b.restrict (T := fun w => S w ∧ ⟦level⟧ ≤ w.z v i) fun _ => And.left).narrowOne
          P.grid v i (max l level) (max u level) fun w hw => by
        have : ⟦l⟧ ≤ _ ∧ _ ≤ ⟦u⟧ := (holds w hw.1).inside i i.2
        have := max_cases w.K l
          level; have := max_cases w.K u
                   level; have := hw.2; clear holds ended within close first; grind
      close fuel _ high (fun w hw => within w hw.1) cases listed cursor fun second =>
          ended fun w hw =>
        (Std.le_total (a := w.z v i) (b := ⟦level⟧)).elim (fun h => first w ⟨hw, h⟩) fun h =>
          second w ⟨hw, h⟩
    | 'm' =>
      let #[node, member] := splitOn text ':' | throw "a place is malformed"
      let (v, member) ← placeOfChoice g false b.ranges.size node member
      let ⟨_, wins, loses⟩ ← Largest.split b v member
      let ⟨cursor, first⟩ ← close fuel _ wins (fun w hw => within w hw.1) cases listed cursor id
      close fuel _ loses (fun w hw => within w hw.1) cases listed cursor fun second =>
        ended fun w hw => (Classical.em _).elim (fun h => first w ⟨hw, h⟩) fun h => second w ⟨hw, h⟩
    | 'f' =>
      let k ← wholly readNat text
      isOpen k
      let ⟨cursor, alone⟩ ← close fuel S b within [k] listed cursor id
      close fuel S b within (cases.erase k) listed cursor fun others => ended fun w hw j hj =>
        if same : j = k then alone w hw j (by simp [same])
        else others w hw j ((List.mem_erase_of_ne same).2 hj)
    | 'p' =>
      let ⟨after, goal⟩ ←
        close fuel S b within cases listed (← cursor.enter (← wholly readNat text)) ended
      require after.tokens.isEmpty "a piece goes on after its last branch"
      return ⟨{ after with tokens }, goal⟩
    | 'n' =>
      let found ← P.caseBound b within false listed text
      let ⟨alone⟩ ← need (cases = [found.case]) s!"case {found.case} is not the only open one"
      close fuel _ (← P.shrink b found) (fun w hw => within w hw.1) cases listed cursor fun h =>
          ended fun w hw k hk met =>
        h w ⟨hw, List.mem_singleton.1 (alone ▸ hk) ▸ met⟩ k hk met
    | 'c' | 'e' =>
      let found ← P.caseBound (← if letter == 'e' && P.grid.step != 0 then P.withinBox b within
                                   else pure b) within (letter == 'e') listed text
      isOpen found.case
      let ⟨closes⟩ ← need (0 < found.bound.least ∨ 0 ≤ found.bound.least ∧
        found.strict) s!"case {found.case} is not closed: its bound is {found.bound.least}"
      close fuel S b within (cases.erase found.case) listed cursor fun others =>
          ended fun w hw k hk met => by
        by_cases same : k = found.case
        · obtain ⟨value, h, neg, strict⟩ := found.holds w hw (same ▸ met)
          rcases closes with pos | ⟨pos, is⟩
          · exact Std.lt_irrefl (Std.lt_of_lt_of_le (cast_pos w.K pos) (Std.le_trans h.le neg))
          · exact Std.lt_irrefl (Std.lt_of_le_of_lt (Std.le_trans (cast_nonneg w.K pos) h.le)
              (strict is))
        · exact others w hw k ((List.mem_erase_of_ne same).2 hk) met
    | _ => throw "a token is unknown"

def replay (proof : Json) : Test (∀ w, P.Region w → ∀ k < P.members.size, ¬ P.Met k w) := do
  let pieces ← proof.all Json.bytes
  let step := P.grid.step
  for j in [:g.width 0] do
    require (P.lower.nth j ≤ P.upper.nth j) "the box is empty"
    let _ ← cut step (P.lower.nth j) *> cut step (-P.upper.nth j)
  let start : Branch P.Region := .start (table (g.width 0) fun j =>
      (down step (P.lower.nth j), up step (P.upper.nth j))) fun w hw j hj => by
    rw [nth_table _ hj]; exact ⟨Std.le_trans (down_le ..) (P.inBox w hw j hj).1,
      Std.le_trans (P.inBox w hw j hj).2 (le_up ..)⟩
  let ⟨after, h⟩ ← P.close (pieces.foldl (· + ·.size) 1) _ start (fun _ => id)
    (List.range P.members.size) [] (← Cursor.enter ⟨[], pieces.map some⟩ 0) id
  require after.tokens.isEmpty "a piece goes on after its last branch"
  require (after.pieces.all (·.isNone)) "a piece is not used"
  proved fun w hw k hk => h w hw k (List.mem_range.2 hk)

end Hullproof.Problem
