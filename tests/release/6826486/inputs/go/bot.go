// A Thousand bot. Edit choose, then run: arena bot check .
// protos/arena/protocol/v1/game.proto describes the view; pb/ was generated from it.
package main

import (
	"slices"

	"bot/pb"
)

const queen, king, ace = 2, 3, 5 // strengths

var points = [6]int{0, 2, 3, 4, 10, 11} // by strength

// choose returns an index into view.Legal. For random choices that repeat from run to run, use seed.
func choose(view *pb.View, seed uint64) int {
	if view.Phase == pb.Phase_PHASE_AUCTION {
		// The first legal move is to pass, and the second is the lowest bid.
		worth := 20
		for _, card := range view.Hand {
			if strength(card) == ace {
				worth += 20
			} else if strength(card) == queen && married(view, suit(card)) {
				worth += marriage(suit(card))
			}
		}
		if len(view.Legal) > 1 && int(view.Legal[1].Amount) <= worth {
			return 1
		}
		return 0
	}
	best := 0
	for index, move := range view.Legal {
		if appeal(move, view) > appeal(view.Legal[best], view) {
			best = index
		}
	}
	return best
}

// appeal says: marry, cash aces, take a trick when you can, and otherwise part with the cheapest card.
func appeal(move *pb.Move, view *pb.View) int {
	card := move.Card
	switch {
	case move.Kind == pb.MoveKind_MOVE_KIND_OBJECT:
		return 0
	case card == pb.Card_CARD_UNSPECIFIED: // no bomb or claim; among such moves, the first is chosen
		return -100
	case move.Kind == pb.MoveKind_MOVE_KIND_MARRY:
		return marriage(suit(card))
	}
	cost := points[strength(card)]
	if married(view, suit(card)) {
		cost += 20
	}
	switch {
	case move.Kind == pb.MoveKind_MOVE_KIND_GIVE:
		return -cost
	case len(view.Trick) == 0 && strength(card) == ace:
		return 200
	case len(view.Trick) > 0 && beats(card, head(view), view.Trump):
		return 50 - cost
	}
	return -cost
}

func suit(card pb.Card) pb.Suit { return pb.Suit((card-1)/6 + 1) }
func strength(card pb.Card) int { return int(card-1) % 6 }
func marriage(s pb.Suit) int    { return 20 + 20*int(s) }

func married(view *pb.View, s pb.Suit) bool {
	nine := pb.Card(6*s - 5)
	return slices.Contains(view.Hand, nine+queen) && slices.Contains(view.Hand, nine+king)
}

func beats(card, other pb.Card, trump pb.Suit) bool {
	if suit(card) == suit(other) {
		return card > other
	}
	return suit(card) == trump
}

// head returns the card that is winning the trick.
func head(view *pb.View) pb.Card {
	best := view.Trick[0]
	for _, card := range view.Trick[1:] {
		if beats(card, best, view.Trump) {
			best = card
		}
	}
	return best
}
