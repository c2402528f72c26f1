export { OnlineGame, type OnlineGameProps } from '../match/react/online-game.tsx'
