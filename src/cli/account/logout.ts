import { logout } from "../../core/setup/login";

export async function logoutCommand(): Promise<void> {
  console.log(await logout(process.env));
}
