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
		return bid(view)
	}
	best := 0
	for index, move := range view.Legal {
		if appeal(move, view) > appeal(view.Legal[best], view) {
			best = index
		}
	}
	return best
}

// bid counts 20 points for the talon and 20 for each ace, adds the marriages, and bids up to that.
func bid(view *pb.View) int {
	worth := 20
	for _, card := range view.Hand {
		if strength(card) == ace {
			worth += 20
		} else if strength(card) == queen && hasMarriage(view, suit(card)) {
			worth += marriagePoints(suit(card))
		}
	}
	// The first legal move is to pass, and the second is the lowest bid.
	if len(view.Legal) > 1 && int(view.Legal[1].Amount) <= worth {
		return 1
	}
	return 0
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
		return marriagePoints(suit(card))
	}
	cost := points[strength(card)]
	if hasMarriage(view, suit(card)) {
		cost += 20 // a future trump
	}
	switch {
	case move.Kind == pb.MoveKind_MOVE_KIND_GIVE, move.Kind == pb.MoveKind_MOVE_KIND_DISCARD:
		return -cost
	case len(view.Trick) == 0 && strength(card) == ace:
		return 200
	case len(view.Trick) > 0 && beats(card, winningCard(view), view.Trump):
		return 50 - cost
	}
	return -cost
}

// Cards count from 1, six to a suit, from the nine to the ace. Suits count from 1, from the cheapest marriage.
func suit(card pb.Card) pb.Suit    { return pb.Suit((card-1)/6 + 1) }
func strength(card pb.Card) int    { return int(card-1) % 6 }
func marriagePoints(s pb.Suit) int { return 20 + 20*int(s) }

func hasMarriage(view *pb.View, s pb.Suit) bool {
	nine := pb.Card(6*(s-1) + 1)
	return slices.Contains(view.Hand, nine+queen) && slices.Contains(view.Hand, nine+king)
}

func beats(card, other pb.Card, trump pb.Suit) bool {
	if suit(card) == suit(other) {
		return card > other
	}
	return suit(card) == trump
}

// winningCard returns the card that is winning the trick.
func winningCard(view *pb.View) pb.Card {
	best := view.Trick[0]
	for _, card := range view.Trick[1:] {
		if beats(card, best, view.Trump) {
			best = card
		}
	}
	return best
}
