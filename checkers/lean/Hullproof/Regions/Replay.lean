import Hullproof.Regions.Bounding
/-! The replay of a proof. When a branch has ended, no run of it meets one of its open cases. -/
namespace Hullproof.Problem
variable {g : Graph} {p : Option Precision} (P : Problem g p)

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
    let isOpen (k : Nat) := require (k ∈ cases) s!"case {k} is not open"
    match letter with
    | 's' | 'h' | 'v' =>
      let ⟨v, i, level, low, high⟩ ← P.split b letter text
      let ⟨cursor, first⟩ ← close fuel _ low (fun w hw => within w hw.1) cases listed cursor id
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
    | _ => match ← P.bound b within listed letter text with
      | .goesOn b listed => close fuel S b within cases listed cursor ended
      | .empty h => return ⟨cursor, ended fun w hw => absurd hw (h w)⟩

def replay (proof : Json) : Test (∀ w, P.Region w → ∀ k < P.members.size, ¬ P.Met k w) := do
  let pieces ← proof.all Json.bytes
  let ⟨after, h⟩ ← P.close (pieces.foldl (· + ·.size) 1) _ (← P.start) (fun _ => id)
    (List.range P.members.size) [] (← Cursor.enter ⟨[], pieces.map some⟩ 0) id
  after.finish
  proved fun w hw k hk => h w hw k (List.mem_range.2 hk)

end Hullproof.Problem
