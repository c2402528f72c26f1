export { type OnlineGameOptions, onlineGame } from '../match/colyseus/online-game.ts'
