import Hullproof.Regions.Bounding
import Hullproof.Regions.Cases
import Hullproof.Regions.Pieces
/-! The replay of a proof. When a branch has ended, no run of it meets one of its open cases. -/
namespace Hullproof.Problem
variable {g : Graph} {p : Option Precision} (P : Problem g p)

/-- None of the runs meets one of the cases, or comes near an overflow. -/
abbrev RulesOut (S : Run g p → Prop) (cases : List Nat) : Prop :=
  ∀ w, S w → ∀ k ∈ cases, ¬ P.Met k w ∧ ∀ v < g.size, 0 < v → w.HasRoom v

/-- Reads the tokens of one branch, of the runs `S`. It is given what its result will prove, once
the pieces that were `handed` on have been checked, so that it can loop. -/
def close {Goal : Prop} (pieces : Pieces) :
    (fuel : Nat) → (S : Run g p → Prop) → Branch S → (∀ w, S w → P.Region w) → (cases : List Nat) →
      (listed : Array (Nat × Nat)) → (handed : Later (P.RulesOut S cases → Goal)) → List ByteArray →
      Check (Closed Goal)
  | _, _, _, _, [], _, handed, tokens => return (tokens, handed.imp (· nofun))
  | 0, _, _, _, _, _, _, _ | _, _, _, _, _, _, _, [] => throw "it ends before its last branch"
  | fuel + 1, S, b, within, cases, listed, handed, token :: tokens => do
    let (letter, text) := (peek token 0, afterFirst token)
    let isOpen (k : Nat) := require (k ∈ cases) s!"case {k} is not open"
    let isWhole (_ : Unit) := need (b.errors.size = g.size) "the output has no bounds"
    match letter with
    | 's' | 'h' | 'v' =>
      let ⟨v, i, level, low, high⟩ ← P.split b letter text
      let (tokens, first) ←
        close pieces fuel _ low (fun w hw => within w hw.1) cases listed (.now id) tokens
      close pieces fuel _ high (fun w hw => within w hw.1) cases listed
        ((handed.and first).imp fun ⟨ended, first⟩ second => ended fun w hw =>
          (Std.le_total (a := w.z v i) (b := ⟦level⟧)).elim (fun h => first w ⟨hw, h⟩) fun h =>
            second w ⟨hw, h⟩) tokens
    | 'm' =>
      let #[node, member] := splitOn text ':' | throw "a place is malformed"
      let (v, member) ← placeOfChoice P.grid.places.nth b.ranges.size node member
      let ⟨_, wins, loses⟩ ← Largest.split b v member
      let (tokens, first) ←
        close pieces fuel _ wins (fun w hw => within w hw.1) cases listed (.now id) tokens
      close pieces fuel _ loses (fun w hw => within w hw.1) cases listed
        ((handed.and first).imp fun ⟨ended, first⟩ second => ended fun w hw =>
          (Classical.em _).elim (fun h => first w ⟨hw, h⟩) fun h => second w ⟨hw, h⟩) tokens
    | 'f' =>
      let k ← wholly readNat text
      isOpen k
      let (tokens, alone) ← close pieces fuel S b within [k] listed (.now id) tokens
      close pieces fuel S b within (cases.erase k) listed
        ((handed.and alone).imp fun ⟨ended, alone⟩ others => ended fun w hw j hj =>
          if same : j = k then alone w hw j (by simp [same])
          else others w hw j ((List.mem_erase_of_ne same).2 hj)) tokens
    | 'p' =>
      let k ← wholly readNat text
      let own := Later.spawn fun _ =>
        pieces.replay k (close pieces fuel S b within cases listed (.now id))
      return (tokens, (handed.and own).imp fun ⟨ended, own⟩ => ended own)
    | 'n' =>
      let ⟨whole⟩ ← isWhole ()
      let found ← P.caseBound b within (← P.readCase listed text)
      let ⟨alone⟩ ← need (cases = [found.case]) s!"case {found.case} is not the only open one"
      close pieces fuel _ (← P.shrink b found) (fun w hw => within w hw.1) cases listed
        (handed.imp fun ended h => ended fun w hw k hk =>
          ⟨fun met => (h w ⟨hw, List.mem_singleton.1 (alone ▸ hk) ▸ met⟩ k hk).1 met,
            whole ▸ b.room w hw⟩) tokens
    | 'c' | 'e' =>
      let ⟨whole⟩ ← isWhole ()
      let form ← P.readCase listed text
      isOpen form.case
      let ⟨closed⟩ ← P.closeCase b within (letter == 'e') form
      close pieces fuel S b within (cases.erase form.case) listed
        (handed.imp fun ended others => ended fun w hw k hk =>
          if same : k = form.case then ⟨same ▸ closed w hw, whole ▸ b.room w hw⟩
          else others w hw k ((List.mem_erase_of_ne same).2 hk)) tokens
    | _ => match ← P.bound b within listed letter text with
      | .goesOn b listed => close pieces fuel S b within cases listed handed tokens
      | .empty h => return (tokens, handed.imp (· fun w hw => absurd hw (h w)))

def replay (proof : Json) : Test ((∀ w, P.Region w → ∀ k < P.members.size, ¬ P.Met k w) ∧
    ∀ w, P.Region w → ∀ v < g.size, 0 < v → w.HasRoom v) := do
  let ⟨pos⟩ ← need (0 < P.members.size) "there is no case"
  let (pieces, start) := (← Pieces.read proof, ← P.start)
  let cases := List.range P.members.size
  let later ← pieces.replay 0 (P.close pieces pieces.fuel _ start (fun _ => id) cases #[] (.now id))
  let ⟨h⟩ ← later.wait
  proved ⟨fun w hw k hk => (h w hw k (List.mem_range.2 hk)).1,
    fun w hw => (h w hw 0 (List.mem_range.2 pos)).2⟩

end Hullproof.Problem
